import * as Dropdown from '@radix-ui/react-dropdown-menu';
import * as Menubar from '@radix-ui/react-menubar';
import { Check, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Menu } from '../host/host';
import { Keys } from './keys';

interface MenuProps {
  /** A function is called when the menu opens. */
  items: Menu['items'] | (() => Menu['items']);
  onPick(id: string): void;
}

const placement = {
  className: 'menu',
  align: 'start',
  sideOffset: 4,
  collisionPadding: 8,
  // A command that has put the cursor into a field keeps it there.
  onCloseAutoFocus: (event: Event) => document.activeElement?.matches('input, textarea') && event.preventDefault(),
} as const;

/** A menu that drops from its child, a button. */
export function DropMenu({ children, ...menu }: MenuProps & { children: ReactElement }) {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{children}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content {...placement}>
          <MenuItems parts={Dropdown} {...menu} />
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

export function MenuBar({
  menus,
  onPick,
}: {
  menus: { label: string; items: MenuProps['items'] }[];
  onPick(id: string): void;
}) {
  return (
    <Menubar.Root className="menu-bar">
      {menus.map(({ label, items }) => (
        <Menubar.Menu key={label}>
          <Menubar.Trigger className="quiet-button">{label}</Menubar.Trigger>
          <Menubar.Portal>
            <Menubar.Content {...placement}>
              <MenuItems parts={Menubar} items={items} onPick={onPick} />
            </Menubar.Content>
          </Menubar.Portal>
        </Menubar.Menu>
      ))}
    </Menubar.Root>
  );
}

function MenuItems({ parts, items, onPick }: MenuProps & { parts: typeof Dropdown | typeof Menubar }) {
  const { Item, Portal, Separator, Sub, SubContent, SubTrigger } = parts;
  const entries = typeof items === 'function' ? items() : items;
  return entries.map((item, index) => {
    if (item === 'separator') return <Separator key={index} className="menu-separator" />;
    if ('items' in item)
      return (
        <Sub key={item.label}>
          <SubTrigger className="menu-item">
            <span className="name">{item.label}</span>
            <ChevronRight size={13} />
          </SubTrigger>
          <Portal>
            <SubContent className="menu" alignOffset={-5} collisionPadding={8}>
              <MenuItems parts={parts} items={item.items} onPick={onPick} />
            </SubContent>
          </Portal>
        </Sub>
      );
    return (
      <Item
        key={item.id}
        className="menu-item"
        disabled={item.enabled === false}
        onSelect={() => onPick(item.id)}
        {...(item.checked !== undefined && { role: 'menuitemcheckbox', 'aria-checked': item.checked })}
      >
        {item.checked && <Check className="menu-check" size={13} />}
        <span className="name">{item.label}</span>
        {item.accelerator && <Keys keys={item.accelerator} />}
      </Item>
    );
  });
}
