import { execFileSync } from "node:child_process";
import { Refusal } from "./refusal";

export interface SourceFile {
  path: string;
  /** Git's id of the content. */
  blob: string;
}

/** One commit of a git repository, read without touching its work tree. */
export class Checkout {
  readonly commit: string;

  constructor(
    private readonly directory: string,
    ref: string,
  ) {
    this.git(["rev-parse", "--git-dir"]);
    const resolve = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`];
    this.commit = this.git(
      resolve,
      `${directory} has no commit, tag or branch ${ref}. Fetch it first.`,
    ).trim();
  }

  private git(args: string[], failure?: string): string {
    try {
      return execFileSync("git", ["-C", this.directory, ...args], {
        encoding: "utf8",
        maxBuffer: 1 << 28,
        stdio: ["ignore", "pipe", "pipe"],
      });
    } catch (error) {
      const { stderr, message } = error as { stderr?: string; message: string };
      throw new Refusal(failure ?? `git could not read ${this.directory}: ${stderr?.trim() || message}`);
    }
  }

  date(): string {
    return this.git(["log", "-1", "--format=%cs", this.commit]).trim();
  }

  tags(): string[] {
    return this.git(["tag", "--points-at", this.commit, "--list", "v[0-9]*"]).split("\n").filter(Boolean);
  }

  /** The file at a path, or the files directly inside a path that ends in a slash. */
  list(path: string): SourceFile[] {
    const entries = this.git(["ls-tree", "-z", "--full-tree", this.commit, "--", path]);
    return [...entries.matchAll(/\d+ blob (\w+)\t([^\0]+)/g)].map(([, blob = "", path = ""]) => ({
      blob,
      path,
    }));
  }

  read({ blob }: SourceFile): string {
    return this.git(["cat-file", "blob", blob]);
  }
}
