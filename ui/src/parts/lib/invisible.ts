/** These draw nothing or reorder their neighbours. Joiners and selectors stay, since some scripts and emoji need them. */
const INVISIBLE = /(?![\p{Join_Control}\p{Variation_Selector}])[\r\u2028\u2029\p{Default_Ignorable_Code_Point}]/gu;

/** For text that is judged by how it reads, such as a changed line or a command to approve. */
export function spellOutInvisible(text: string): string {
  return text.replace(INVISIBLE, spellOut);
}

/** Also what a page would fold away or draw as one space: control characters, and spaces that lead, trail or repeat. */
const HIDDEN_IN_NAME = /\p{Cc}|^ +| +$| {2,}/gu;

/** So that no two files' names read alike. */
export function spellOutPath(path: string): string {
  const spellOutName = (name: string) => name.replace(HIDDEN_IN_NAME, (signs) => [...signs].map(spellOut).join(""));
  return spellOutInvisible(path).split("/").map(spellOutName).join("/");
}

function spellOut(sign: string): string {
  return `‹U+${sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`;
}
