import type { Input } from "./read-inputs";
import { type Bytes, bytesOf, DamagedError } from "./unpack/bytes";
import { type Seekable, seekableBlob } from "./unpack/entry";

/** A zip's index is at its end and is read first, which says nothing of how far the reading is. */
const ZIP_INDEX_SHARE = 0.1;

function blobInput(path: string, content: Blob, onRead: (offset: number) => void): Input {
  async function* open(): Bytes {
    let offset = 0;
    try {
      for await (const chunk of bytesOf(content.stream())) {
        yield chunk;
        onRead((offset += chunk.length));
      }
    } catch {
      throw new DamagedError("the browser could not read it, perhaps because it has changed or moved");
    }
  }
  async function seek(): Promise<Seekable> {
    const file = seekableBlob(content);
    return {
      ...file,
      read(offset, length) {
        if (offset < (1 - ZIP_INDEX_SHARE) * file.size) onRead(offset);
        return file.read(offset, length);
      },
    };
  }
  return { path, size: content.size, open, seek };
}

/** A browser's files as inputs. `onProgress` gets a position in all of them laid end to end. */
export function blobInputs(
  files: { path: string; content: Blob }[],
  onProgress: (position: number) => void,
): Input[] {
  const namesakes = new Map<string, number>();
  let end = 0;
  return files.map(({ path, content }) => {
    const start = end;
    end += content.size;
    // Two clusters' archives often have one name, and the same path would make them one tree.
    const number = (namesakes.get(path) ?? 0) + 1;
    namesakes.set(path, number);
    return blobInput(number > 1 ? `${number}/${path}` : path, content, (offset) =>
      onProgress(start + offset),
    );
  });
}
