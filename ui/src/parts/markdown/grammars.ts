// A third of the page's size, and most threads open without needing it, so it is only ever imported lazily.

import { common, createLowlight } from "lowlight";

export const lowlight = createLowlight(common);
