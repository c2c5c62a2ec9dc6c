/** A file with its path inside the folder that was dropped or chosen. */
export interface PickedFile {
  path: string;
  content: Blob;
}

export function chosenFiles(files: Iterable<File>): PickedFile[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, content: file }));
}

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // Each call gives at most 100.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

async function filesUnder(entry: FileSystemEntry): Promise<PickedFile[]> {
  if (entry.isDirectory) {
    return (await Promise.all((await entriesOf(entry as FileSystemDirectoryEntry)).map(filesUnder))).flat();
  }
  const path = entry.fullPath.replace(/^\//, "");
  return new Promise((resolve, reject) =>
    (entry as FileSystemFileEntry).file(
      (content) => resolve([{ path, content }]),
      () => reject(new Error(`The browser could not open ${path}. Pack the folder with tar, and drop that.`)),
    ),
  );
}

/** Must be called during the drop event, after which the browser empties `transfer`. */
export async function droppedFiles(transfer: DataTransfer): Promise<PickedFile[]> {
  const dropped = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? filesUnder(entry) : chosenFiles(file ? [file] : []);
  });
  return (await Promise.all(dropped)).flat();
}
