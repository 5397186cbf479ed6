/** Where menus are drawn: above the page, and in a landmark, so that a screen reader's tour does not miss them. */
export const menuLayer = document.body.appendChild(document.createElement("section"));
menuLayer.setAttribute("aria-label", "Open menu");
