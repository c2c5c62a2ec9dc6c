import { FileUp, FolderUp, Upload } from "lucide-react";
import { type ChangeEvent, type ReactNode, useRef } from "react";
import { Button } from "@/components/ui/button";
import { chosenFiles, type PickedFile } from "./picked-files";

// React does not know this attribute.
const PICKS_FOLDER = { webkitdirectory: "" };

export function DropZone({
  isOver,
  onFiles,
}: {
  isOver: boolean;
  onFiles: (files: PickedFile[]) => void;
}): ReactNode {
  const filePicker = useRef<HTMLInputElement>(null);
  const folderPicker = useRef<HTMLInputElement>(null);
  function take({ target }: ChangeEvent<HTMLInputElement>): void {
    const files = chosenFiles(target.files ?? []);
    // Otherwise choosing the same file again would not count as a change.
    target.value = "";
    if (files.length > 0) onFiles(files);
  }
  const look = isOver ? "border-accent bg-accent-soft" : "border-line-strong bg-panel";
  return (
    <div
      className={`flex flex-col items-center justify-center gap-2 rounded-lg border-2 border-dashed p-6 text-center ${look}`}
    >
      <Upload aria-hidden className="size-6 text-muted" />
      <p className="text-base font-semibold">Drop archives, folders or files</p>
      <p className="text-muted">
        must-gather, hypershift dump, inspect, Insights, YAML or JSON
        <br />
        as they are, or packed with tar, gzip, xz or zip
      </p>
      <div className="mt-1 flex flex-wrap justify-center gap-2">
        <Button look="primary" icon={FileUp} onClick={() => filePicker.current?.click()}>
          Choose files
        </Button>
        <Button icon={FolderUp} onClick={() => folderPicker.current?.click()}>
          Choose a folder
        </Button>
      </div>
      <input ref={filePicker} hidden type="file" multiple aria-label="Choose files" onChange={take} />
      <input
        ref={folderPicker}
        hidden
        type="file"
        {...PICKS_FOLDER}
        aria-label="Choose a folder"
        onChange={take}
      />
    </div>
  );
}
