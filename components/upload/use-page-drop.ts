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
    setOver(isTaker && event.type === "dragover");
    if (isTaker && event.type === "dragover") onDragOver?.();
    if (isTaker && event.type === "drop") onDrop(event.dataTransfer);
  });
  useEffect(() => {
    const listening = new AbortController();
    takers.add(listening);
    for (const type of ["dragover", "dragleave", "drop"] as const) {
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

/** Whether a dialog that takes files is open. Dragging files over the page opens it, in time for the drop. */
export function useOpensOnDrag(): [isOpen: boolean, setOpen: (isOpen: boolean) => void] {
  const [isOpen, setOpen] = useState(false);
  const isDragging = usePageDrop(() => setOpen(true));
  const [wasDragging, setWasDragging] = useState(false);
  if (isDragging !== wasDragging) {
    setWasDragging(isDragging);
    if (isDragging) setOpen(true);
  }
  return [isOpen, setOpen];
}
