// What the page reads in the text of the rules, even while they have errors.

/** The rules without their comments and spacing, which mean nothing. */
export function essence(rules: string): string {
  return rules
    .replace(/#.*/g, "")
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n\s*/g, "\n")
    .trim();
}

/** The default of each parameter, as it is written. */
export function writtenDefaults(rules: string): Map<string, string> {
  const lines = essence(rules).matchAll(
    /(?:^|;) ?param (\p{ID_Continue}+) ?=((?:\[(?:[^[\]]|\[[^[\]]*\])*\]|\{[^{}]*\}|[^\n;])*)/gmu,
  );
  return new Map(Array.from(lines, ([, name = "", value = ""]) => [name, value.replace(/\s/g, "")]));
}
