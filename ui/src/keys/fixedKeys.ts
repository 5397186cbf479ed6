import type { Chord } from "../parts/lib/chord";
import { COPY, PASTE } from "../terminal/keys";

/** The keys that belong to one place in the window, and cannot be changed. */
export const FIXED_KEYS: { place: string; keys: [Chord, string][] }[] = [
  {
    place: "In the composer",
    keys: [
      ["Enter", "Send, or queue during a turn"],
      ["Shift+Enter", "New line"],
      ["Mod+Enter", "Steer the prompt into the running turn"],
      ["Esc Esc", "Clear the draft, or with none open the Time Machine"],
      ["ArrowUp", "Recall a cleared draft, then earlier prompts"],
      ["/", "Commands"],
      ["@", "Files"],
      ["!", "Run the rest in a terminal"],
    ],
  },
  {
    place: "In a terminal",
    keys: [
      [COPY, "Copy the selection"],
      [PASTE, "Paste"],
      ["Shift+PageUp", "Scroll up"],
      ["Shift+PageDown", "Scroll down"],
    ],
  },
  {
    place: "In the Time Machine",
    keys: [
      ["Enter", "Go back to before the prompt, or restore the step or state"],
      ["R", "Rewind to the prompt’s reply"],
      ["ArrowRight", "Open the prompt’s steps and files"],
      ["D", "Show changes"],
      ["C", "Compare two points"],
      ["V", "Read the turn in the conversation"],
      ["F", "Fork from here"],
      ["S", "Summarize from here"],
      ["U", "Summarize up to here"],
      ["W", "Find the step that broke a test"],
      ["N", "Name a checkpoint"],
      ["T", "Save the checkpoint as a git tag"],
      ["Delete", "Delete the checkpoint"],
      ["/", "Find"],
    ],
  },
  {
    place: "On the edge of a pane",
    keys: [
      ["ArrowLeft", "Move the edge left"],
      ["ArrowRight", "Move the edge right"],
      ["Enter", "Return to the usual size"],
    ],
  },
  {
    place: "In a diff",
    keys: [
      ["N", "Next change"],
      ["P", "Previous change"],
      ["]", "Next file"],
      ["[", "Previous file"],
      ["Enter", "Open a fold"],
    ],
  },
  {
    place: "In the Changes pane",
    keys: [
      ["C", "Comment on the selected lines"],
      ["V", "Mark the file as viewed"],
      ["ArrowLeft", "Fold the file"],
      ["ArrowRight", "Unfold the file"],
      ["O", "Open the line in your editor"],
      ["Delete", "Discard the change. On a file’s name, discard all its changes"],
    ],
  },
];
