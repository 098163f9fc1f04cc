import * as z from 'zod';
import type { FileKind } from '../piece';
import { caseListSchema, settingsSchema, suiteSchema } from './suite';

/** For other tools. It knows keys and types, but not what needs the whole suite, such as which traits are declared. */
export function jsonSchemaOf(kind: FileKind): object {
  const schema = kind === 'suite' ? z.union([suiteSchema, caseListSchema]) : settingsSchema;
  const generated = z.toJSONSchema(schema, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    reused: 'ref',
    override({ zodSchema, jsonSchema }) {
      delete jsonSchema.role;
      if (zodSchema === suiteSchema || zodSchema === settingsSchema) jsonSchema.patternProperties = { '^x-': {} };
    },
  });
  return { title: kind === 'suite' ? 'Casetrace suite' : 'Casetrace defaults', ...generated };
}
