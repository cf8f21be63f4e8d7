/** Set in an id to mark it as 29 bits long, as DBC files do. */
export const EXTENDED = 2 ** 31;
