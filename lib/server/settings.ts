import { z } from "zod";

const settingsSchema = z.object({
  port: z
    .string()
    .regex(/^\d+$/, "Expected a number from 0 to 65535")
    .transform(Number)
    .pipe(z.number().max(65535)),
  host: z.string().min(1),
  dataDir: z.string().min(1),
  databaseUrl: z.url({ protocol: /^postgres(ql)?$/, error: "Expected a postgresql:// URL" }).optional(),
});

export type Settings = z.output<typeof settingsSchema>;

function nameOf(setting: string): string {
  if (setting === "databaseUrl") return "DATABASE_URL";
  const words = setting.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return `--${words} (SKEWSCOPE_${words.toUpperCase().replaceAll("-", "_")})`;
}

export function parseSettings(raw: Record<string, unknown>): Settings {
  const parsed = settingsSchema.safeParse(raw);
  if (parsed.success) return parsed.data;
  throw new Error(
    parsed.error.issues.map((issue) => `${nameOf(String(issue.path[0]))}: ${issue.message}`).join("\n"),
  );
}
