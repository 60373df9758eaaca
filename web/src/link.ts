// A link holds its fight after `#`, so no server sees it: the stored form, deflated, in URL-safe Base64.

import { LARGEST_FILE, restored, stored, type Fight } from "./fight";

const PREFIX = "#fight=";
/** JSON may spell one byte with six. */
const LARGEST = 8 * LARGEST_FILE;

export async function linkTo(fight: Fight): Promise<string> {
  const packed = new Blob([stored(fight)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return new URL(PREFIX + text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location.href).href;
}

/** Throws an error whose message is a clause. */
export async function linked(hash: string): Promise<Fight | undefined> {
  if (!hash.startsWith(PREFIX)) return undefined;
  let size = 0;
  const unpack = async (): Promise<string> => {
    const text = atob(hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const measure = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, sink) => ((size += chunk.length) > LARGEST ? sink.error() : sink.enqueue(chunk)),
    });
    const packed = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]).stream();
    return new Response(packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(measure)).text();
  };
  const text = await unpack().catch(() => {
    throw new Error(size > LARGEST ? "its fight is too large" : "it is damaged, or was cut short");
  });
  return restored(text);
}
