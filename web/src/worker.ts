// Runs the solver, one call at a time.

import { ask, gallery, initSync } from "../wasm/duelist_wasm";
import type { FromWorker, News, ToWorker } from "./protocol";

const POLL_MS = 100;

function send(message: FromWorker): void {
  postMessage(message);
}

/** A busy worker hears no message, and shared memory needs headers that a static host may lack. This needs neither. */
function isRevoked(address: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  let [polled, isStopped] = [performance.now(), false];
  const duelistNews = (text: string): void => send({ news: JSON.parse(text) as News });
  const duelistIsStopped = (): boolean => {
    if (!isStopped && performance.now() - polled > POLL_MS) {
      [polled, isStopped] = [performance.now(), isRevoked(data.lifeline)];
    }
    return isStopped;
  };
  Object.assign(globalThis, { duelistNews, duelistIsStopped });
  try {
    initSync({ module: data.module });
    const reply = data.question === "gallery" ? gallery() : ask(data.question, JSON.stringify(data.call));
    send({ reply: JSON.parse(reply) as object });
  } catch (error) {
    send({ crash: String(error) });
  }
};
