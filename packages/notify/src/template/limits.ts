// A tenant may write templates, and they run in the controller.

export const SOURCE_LENGTH_MAX = 262_144;
/** Of one rendering. */
export const OUTPUT_BYTES_MAX = 1_048_576;
/** Of a variable or a field, each use of which is one step. */
export const NAME_LENGTH_MAX = 1024;
/** Of blocks, parentheses and calls of templates. It keeps every recursion well within the stack. */
export const NESTING_MAX = 200;
/** For all fields of one notification. A step takes some tenths of a microsecond. */
export const STEPS_MAX = 400_000;
/** Most functions look at each byte of a text. */
export const STEPS_PER_BYTE = 1 / 4;
