// Opens and saves `.fight` files.

import { make } from "./dom";
import { LARGEST_FILE, type Fight } from "./fight";

/** Throws an error whose message is a clause. */
export async function opened(file: File): Promise<Fight> {
  if (file.size > LARGEST_FILE) throw new Error("a fight has at most 1 MiB");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding =
    bytes[0] === 0xff || bytes[1] === 0 ? "utf-16le" : bytes[0] === 0xfe || bytes[0] === 0 ? "utf-16be" : "utf-8";
  try {
    return { name: file.name, rules: new TextDecoder(encoding, { fatal: true }).decode(bytes), parameters: new Map() };
  } catch {
    throw new Error("it is not text in UTF-8 or UTF-16");
  }
}

export function save({ name, rules }: Fight): void {
  const href = URL.createObjectURL(new Blob([rules], { type: "application/octet-stream" }));
  make("a", { href, download: `${name.replace(/\.fight$/, "")}.fight` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
