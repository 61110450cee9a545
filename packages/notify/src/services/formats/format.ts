import type { Piece } from "../../template/index.ts";

/** Joins a template's output, so that the values in it stay text in some syntax. Throws if the result is not valid. */
export type Format = (pieces: readonly Piece[]) => string;

export const plain: Format = (pieces) => pieces.map(({ text }) => text).join("");
