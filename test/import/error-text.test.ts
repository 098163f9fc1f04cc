import { expect, test } from 'vitest';
import { readsAsError } from '../../core/trace/read/error-text';

test.each([
  'Error: timed out',
  '"Error: timed out"',
  'Error - timed out',
  'Error 500: Internal Server Error',
  'Error fetching the order: timed out',
  'Tool execution failed: timed out',
  'Tool error: timed out',
  'requests.exceptions.ConnectionError: refused',
  '<tool_use_error>No such file</tool_use_error>',
  "{'error': 'timed out'}",
  '{"error":true,"message":"timed out"}',
  '{"status":"error","message":"timed out"}',
  '{"success":false}',
  '{"errors":[{"message":"timed out"}],"data":null}',
  '[{"type":"text","text":"Error: timed out"}]',
])('%s is a failure', (result) => expect(readsAsError(result)).toBe(true));

test.each([
  'Error handling guide',
  'Errors in billing are rare.',
  'No Error: all is well',
  'Standard Error: 0.3',
  '{"error":null,"price":3}',
  '{"errors":[],"data":{}}',
  '{"job":7,"status":"error"}',
  '{"job":7,"owner":"a","queue":"b","error":"out of memory"}',
  '["Error: a line of the log that was asked for"]',
])('%s is a result', (result) => expect(readsAsError(result)).toBe(false));
