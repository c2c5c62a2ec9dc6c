import { createHash, randomBytes } from "node:crypto";

export const newSecret = (): string => randomBytes(32).toString("hex");

/** All that the store keeps of a secret. With 256 random bits to guess, a slow or salted hash would add nothing. */
export const secretDigest = (secret: string): string => createHash("sha256").update(secret).digest("hex");
