// The build leaves a file that uses `__dirname` out of its bundles, so this one holds nothing else.
import { resolve } from 'node:path';

/** The folder of keelson's own code. */
export const LIBRARY_FOLDER = resolve(__dirname, '../..');
