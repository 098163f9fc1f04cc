import { useKeys } from '../shell/use-keys';
import { Button } from '../ui/controls';

export function BlindSwitch({ blind, onChange }: { blind: boolean; onChange: (blind: boolean) => void }) {
  const toggle = () => onChange(!blind);
  useKeys({ b: toggle });
  return (
    <Button
      icon={blind ? 'eye-closed' : 'eye'}
      label="Hide the judge's verdicts until you have chosen"
      shortcut="B"
      pressed={blind}
      onClick={toggle}
    >
      Blind
    </Button>
  );
}
