import { Command, CommanderError } from "commander";
import { printable } from "@/lib/report/render-text";
import { VERSION } from "@/lib/report/version";
import { failOnLostOutput } from "./terminal";

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().showHelpAfterError("Add --help to see the usage.");
  command.commands.forEach(throwInsteadOfExiting);
}

export async function run(commands: Command[]): Promise<void> {
  const program = new Command("skewscope")
    .description(
      "Shows what OpenShift and HyperShift clusters really run, and why it differs from what was asked for.",
    )
    .version(VERSION);
  for (const command of commands) program.addCommand(command);
  throwInsteadOfExiting(program);

  failOnLostOutput();

  // A manifest leaves a variable empty to mean "not set". Commander would let it override the flag's default.
  for (const [name, value] of Object.entries(process.env))
    if (name.startsWith("SKEWSCOPE_") && !value?.trim()) Reflect.deleteProperty(process.env, name);

  try {
    await program.parseAsync();
  } catch (error) {
    // Status 1 means a critical finding, so every other failure is 2.
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof CommanderError)) console.error(`error: ${printable((error as Error).message)}`);
  }
}
