import { InputError } from "@/lib/capture/input-error";
import { returnMemory } from "./garbage";
import type { Job, Reply } from "./pool";
import { TASKS } from "./tasks";

export default async function run({ task, input }: Job): Promise<Reply> {
  try {
    return { value: await TASKS[task](input as never) };
  } catch (error) {
    // An error loses its class between threads, so a refusal travels as data.
    if (error instanceof InputError) return { refusal: { code: error.code, message: error.message } };
    throw error;
  } finally {
    if (task === "read" || task === "firstReport") returnMemory();
  }
}
