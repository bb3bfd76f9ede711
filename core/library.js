import library from "./dist/library.cjs";

export const { createNode } = library;
