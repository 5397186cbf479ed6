import styles from "./syntax.module.css";

/** The class that gives highlighted code its colours. */
export const SYNTAX = styles.syntax;

/** In characters. Colouring more at once would stall the window. */
export const MAX_HIGHLIGHTED = 30_000;
