/** These draw nothing or reorder their neighbours. Joiners and selectors stay, since some scripts and emoji need them. */
const INVISIBLE = /(?![\p{Join_Control}\p{Variation_Selector}])[\r\u2028\u2029\p{Default_Ignorable_Code_Point}]/gu;

/** For text that is judged by how it reads, such as a changed line or a command to approve. */
export function spellOutInvisible(text: string): string {
  return text.replace(INVISIBLE, (sign) => `‹U+${sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`);
}
