// Opens and saves `.fight` files.

import init, { decode } from "../wasm/duelist_wasm";
import { make } from "./dom";
import { LARGEST_FILE, type Fight } from "./fight";
import { compile } from "./solver";

/** Throws an error whose message is a clause. */
export async function opened(file: File): Promise<Fight> {
  if (file.size > LARGEST_FILE) throw new Error("a fight has at most 1 MiB");
  await init({ module_or_path: compile() });
  const rules = decode(new Uint8Array(await file.arrayBuffer()));
  if (rules === undefined) throw new Error("it is not text in UTF-8 or UTF-16");
  return { name: file.name, rules, parameters: new Map() };
}

export function save({ name, rules }: Fight): void {
  const href = URL.createObjectURL(new Blob([rules], { type: "application/octet-stream" }));
  make("a", { href, download: `${name.replace(/\.fight$/, "")}.fight` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
