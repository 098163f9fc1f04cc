import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ChatModel, ChatRequest } from '../model/chat-model';
import { writeWhole } from '../system/files';
import { codeOf, messageOf } from '../util/errors';

/** Valid replies of judges, one file each. Requests are kept only as digests. */
export class JudgeCache {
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
      return { text, value: parse(text) };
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
    } catch (error) {
      this.onNotice(
        `Judge replies cannot be cached in ${this.folder} (${codeOf(error) ?? messageOf(error)}). Grading goes on.`,
      );
    }
  }
}
