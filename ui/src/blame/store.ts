import { remembered } from "../parts/lib/remembered";

/** Where the gutter of authors is shown. Until the user chooses, the viewer has it if there is room. */
export const useAuthorsShown = remembered<{ viewer?: boolean; review: boolean }>("authors", { review: false });
