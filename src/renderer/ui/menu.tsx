import * as Dropdown from '@radix-ui/react-dropdown-menu';
import { Check, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Menu } from '../host/host';
import { Keys } from './keys';

interface MenuProps {
  items: Menu['items'];
  onPick(id: string): void;
}

/** A menu that drops from its child, a button. */
export function DropMenu({ children, ...menu }: MenuProps & { children: ReactElement }) {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{children}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu" align="start" sideOffset={4} collisionPadding={8}>
          <MenuItems {...menu} />
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

function MenuItems({ items, onPick }: MenuProps) {
  return items.map((item, index) => {
    if (item === 'separator') return <Dropdown.Separator key={index} className="menu-separator" />;
    if ('items' in item)
      return (
        <Dropdown.Sub key={item.label}>
          <Dropdown.SubTrigger className="menu-item">
            <span className="name">{item.label}</span>
            <ChevronRight size={13} />
          </Dropdown.SubTrigger>
          <Dropdown.Portal>
            <Dropdown.SubContent className="menu" alignOffset={-5} collisionPadding={8}>
              <MenuItems items={item.items} onPick={onPick} />
            </Dropdown.SubContent>
          </Dropdown.Portal>
        </Dropdown.Sub>
      );
    return (
      <Dropdown.Item
        key={item.id}
        className="menu-item"
        disabled={item.enabled === false}
        onSelect={() => onPick(item.id)}
        {...(item.checked !== undefined && { role: 'menuitemcheckbox', 'aria-checked': item.checked })}
      >
        {item.checked && <Check className="menu-check" size={13} />}
        <span className="name">{item.label}</span>
        {item.accelerator && <Keys keys={item.accelerator} />}
      </Dropdown.Item>
    );
  });
}
