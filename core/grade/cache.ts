import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ChatModel, ChatRequest } from '../model/chat-model';
import { writeWhole } from '../system/files';
import { codeOf, messageOf } from '../util/errors';

/** Digests spread evenly over 256 folders, so this bounds the whole at about 100,000 replies with no scan of it. */
const MOST_IN_A_FOLDER = 400;

/** Valid replies of judges, one file each. Requests are kept only as digests. */
export class JudgeCache {
  private readonly openedAt = Date.now();
  private readonly grown = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly redact: (text: string) => string,
    private readonly onNotice: (text: string) => void,
  ) {}

  /** The sample's index is part of the key, or every vote would be the same one. */
  fileOf(model: ChatModel, request: ChatRequest, sample: number): string {
    const digest = hash('sha256', JSON.stringify([model.identity, request, sample]));
    return join(this.folder, digest.slice(0, 2), `${digest.slice(2, 40)}.json`);
  }

  /** An entry that is damaged is as good as absent, and is replaced by the next reply. */
  read<Value>(file: string, parse: (text: string) => Value): { text: string; value: Value } | undefined {
    if (!existsSync(file)) return undefined;
    try {
      const text = readFileSync(file, 'utf8');
      const value = parse(text);
      this.markUsed(file);
      return { text, value };
    } catch {
      return undefined;
    }
  }

  /** A reply that quotes a secret is not kept: redacted, it would not be the reply that the judge gave. */
  write(file: string, reply: unknown): void {
    let secret = false;
    // Each string is looked at before it is escaped, which could disguise a secret.
    const text = JSON.stringify(reply, (_key, value: unknown) => {
      secret ||= typeof value === 'string' && this.redact(value) !== value;
      return value;
    });
    if (secret) return;
    try {
      mkdirSync(dirname(file), { recursive: true });
      writeWhole(file, text);
      this.grown.add(dirname(file));
    } catch (error) {
      this.onNotice(
        `Judge replies cannot be cached in ${this.folder} (${codeOf(error) ?? messageOf(error)}). Grading goes on.`,
      );
    }
  }

  /** Drops the replies that have gone unused the longest, and none that this run used. */
  trim(): void {
    for (const folder of this.grown) {
      this.grown.delete(folder);
      try {
        const names = readdirSync(folder);
        if (names.length <= MOST_IN_A_FOLDER) continue;
        const entries = names.map((name) => ({ name, used: statSync(join(folder, name)).mtimeMs }));
        const surplus = entries.sort((a, b) => b.used - a.used).slice(MOST_IN_A_FOLDER);
        for (const { name, used } of surplus) if (used < this.openedAt) rmSync(join(folder, name));
      } catch {
        // Another run is trimming it, or the cache was deleted. The next run that adds to it tries again.
      }
    }
  }

  private markUsed(file: string): void {
    try {
      utimesSync(file, new Date(), new Date());
    } catch {
      // A cache that cannot be written can still be read.
    }
  }
}
