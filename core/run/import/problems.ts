import { FORMAT_LIST } from '../../trace/read/formats/recognise';
import { UserError } from '../../util/errors';
import { plural } from '../../util/format';

export const NO_FORMAT = 'it is in no format that Casetrace reads';

/** Further problems in one file are counted, and not listed. */
const MAX_LISTED = 20;

/** Something that an import left out. */
export interface Problem {
  file: string;
  place: string;
  reason: string;
  /** It is other output that went to the same console, and held no part of a trace. */
  isNoise?: boolean;
}

export class Problems {
  count = 0;
  /** Those that were not noise. */
  lost = 0;
  private readonly files = new Map<string, { count: number; sentences: string[] }>();

  get firstFile(): string | undefined {
    return this.files.keys().next().value;
  }

  add({ file, place, reason, isNoise }: Problem): void {
    const listed = this.files.get(file) ?? { count: 0, sentences: [] };
    this.files.set(file, listed);
    this.count++;
    if (!isNoise) this.lost++;
    listed.count++;
    // A console's noise must not crowd out what was lost.
    if ((isNoise ? listed.count : Math.min(listed.count, this.lost)) <= MAX_LISTED) {
      listed.sentences.push(`${place}: ${reason}.`);
    }
  }

  sentences(): string[] {
    return [...this.files].flatMap(([file, { count, sentences }]) => [
      ...sentences.map((sentence) => `${file}, ${sentence}`),
      ...(count > sentences.length ? [`${plural(count - sentences.length, 'more record')} of ${file}.`] : []),
    ]);
  }

  nothingIn(file: string): UserError {
    const [cause] = this.files.get(file)?.sentences ?? [];
    const formats = `Casetrace reads:\n${FORMAT_LIST.map((format) => `- ${format}`).join('\n')}`;
    const damage = cause === undefined || cause.includes(NO_FORMAT) ? '' : ` At ${cause}`;
    return new UserError(`Found no trace in ${file}.${damage}\n${formats}`);
  }
}
