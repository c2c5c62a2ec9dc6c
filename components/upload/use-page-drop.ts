import { useEffect, useEffectEvent, useState } from "react";

/** Only the last to be drawn gets a drop, so that an open dialog comes before the page under it. */
const takers = new Set<AbortController>();

/**
 * Takes files that are dropped anywhere on the page, where a near miss would make the browser leave it.
 * Says whether some are being dragged over it.
 */
export function usePageDrop(onDrop: (transfer: DataTransfer) => void, onDragOver?: () => void): boolean {
  const [isOver, setOver] = useState(false);
  const handle = useEffectEvent((event: DragEvent, isTaker: boolean) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const isDragged = isTaker && (event.type === "dragenter" || event.type === "dragover");
    setOver(isDragged);
    if (isDragged) onDragOver?.();
    if (isTaker && event.type === "drop") onDrop(event.dataTransfer);
  });
  useEffect(() => {
    const listening = new AbortController();
    takers.add(listening);
    // Unless dragenter is cancelled too, the browser refuses a drop on what has just come under the pointer.
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, (event) => handle(event, [...takers].at(-1) === listening), {
        signal: listening.signal,
      });
    }
    return () => {
      takers.delete(listening);
      listening.abort();
    };
  }, []);
  return isOver;
}
