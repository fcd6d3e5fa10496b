import type { Mistake } from './mistake';

export const mistakes: Mistake[] = [];
