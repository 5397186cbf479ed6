import { setZoom } from "../api/backend";
import { type Action, always } from "../parts/actions/registry";
import { remembered } from "../parts/lib/remembered";
import { showToast } from "../parts/overlays/toast";

const FACTORS = [0.5, 0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3];

const useZoom = remembered("zoom", { factor: 1 });

export function restoreZoom() {
  const { factor } = useZoom.getState();
  if (factor !== 1) setZoom(factor).catch(console.warn);
}

function zoomAction(id: string, title: string, key: string, next: (factor: number) => number | undefined): Action {
  async function zoom() {
    const factor = next(useZoom.getState().factor);
    if (!factor) return;
    useZoom.setState({ factor });
    await setZoom(factor);
    showToast({ text: `Zoom ${Math.round(factor * 100)}%` });
  }
  return { id, title, key, group: "Window", anywhere: true, offer: always(zoom) };
}

export const ZOOM_ACTIONS = [
  zoomAction("window.zoomIn", "Zoom in", "Mod+Plus", (now) => FACTORS.find((factor) => factor > now)),
  zoomAction("window.zoomOut", "Zoom out", "Mod+-", (now) => FACTORS.findLast((factor) => factor < now)),
  zoomAction("window.zoomReset", "Reset the zoom", "Mod+0", () => 1),
];
