import { resolve } from 'node:path';

export const CHECKOUT = resolve(__dirname, '../../..');
