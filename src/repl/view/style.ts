import { Chalk } from 'chalk';

/** Only the terminal's own sixteen colours, and no black, white or grey: a theme of either shade can show these. */
export const style = new Chalk({ level: process.stdout.hasColors?.() ? 1 : 0 });

export const DOT = ' · ';
export const POINTER = '› ';
/** The columns that a marker such as the pointer takes. */
export const GUTTER = 2;
