import { escapeTemplate, invalidInput, validate } from '@matinee/steps';
import { Draft, type Imported, type Place, Unsupported } from '../draft.ts';
import { Passwords } from '../passwords.ts';
import { cluesOf } from './checks.ts';
import { readCommand } from './commands.ts';
import { type Command, type Project, projectSchema } from './schema.ts';
import { Session } from './session.ts';

type SideTest = Project['tests'][number];
type Line = Command & Place;

const opensBlock = /^(if|while|do|times|forEach)$/;
const closesBlock = /^(end|repeatIf)$/;
const maxCommands = 100_000;
const maxDepth = 20;

const isOff = ({ command, skip }: Command): boolean => skip === true || command.startsWith('//');

/** The index of the command that ends the block at `start`, else the list's length. */
function endOfBlock(lines: Line[], start: number): number {
  let depth = 0;
  for (let index = start; index < lines.length; index++) {
    const line = lines[index];
    if (!line || isOff(line)) continue;
    if (opensBlock.test(line.command)) depth++;
    if (closesBlock.test(line.command) && --depth === 0) return index;
  }
  return lines.length;
}

class ProjectReader {
  private readonly passwords = new Passwords();
  private commandsRead = 0;

  constructor(private readonly project: Project) {}

  read(test: SideTest): Draft {
    const { url, suites } = this.project;
    const draft = new Draft(test.name, this.passwords);
    const own = suites.filter(({ tests }) => tests.includes(test.id));
    if (/^https?:\/\//.test(url) && URL.canParse(url)) draft.settings.baseUrl = escapeTemplate(url);
    const tags = own.map(({ name }) => name.slice(0, 500)).filter(Boolean);
    if (tags.length > 0) draft.settings.tags = tags.slice(0, 100);
    for (const { name, persistSession, tests } of own) {
      if (!persistSession || tests[0] === test.id) continue;
      const why = 'Each test starts afresh. Add the steps that this one relies on';
      draft.review(why, { where: `suite "${name}"`, what: 'The session of the tests before it' });
    }
    this.readLines(this.linesOf(test, ''), new Session(draft), [test]);
    draft.relate();
    return draft;
  }

  private linesOf({ commands }: SideTest, within: string): Line[] {
    this.commandsRead += commands.length + 1;
    if (this.commandsRead > maxCommands)
      throw invalidInput(
        `a project can have at most ${maxCommands} commands, with those that it runs`,
      );
    return commands.map((command, index) => {
      // A password must be known as one even if its command is left out.
      if (/^(\/\/)?(type|sendKeys)$/.test(command.command) && !command.value.includes('${'))
        this.passwords.referenceFor(escapeTemplate(command.value), cluesOf(command));
      const what = [command.command, command.target, command.value].filter(Boolean).join(' | ');
      return { ...command, where: `command ${index + 1}${within}`, what };
    });
  }

  private readLines(lines: Line[], session: Session, callers: SideTest[]): void {
    const { draft } = session;
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index];
      if (!line || line.command === '') continue;
      if (isOff(line)) draft.note('It is turned off', line);
      else if (opensBlock.test(line.command)) {
        const end = endOfBlock(lines, index);
        this.readBlock(line, lines.slice(index + 1, end), session, callers);
        index = end;
      } else if (line.command === 'run') draft.read(line, () => this.run(line, session, callers));
      else draft.read(line, () => readCommand(line, session));
    }
  }

  private readBlock(opening: Line, body: Line[], session: Session, callers: SideTest[]): void {
    const { draft } = session;
    if (opening.command !== 'times' || !/^\d{1,4}$/.test(opening.target) || session.loops > 8) {
      draft.review('Tests have no conditions on scripts. Use onlyIf, repeat or rows', opening);
      for (const line of body)
        draft.note(`It is inside the "${opening.command}" of ${opening.where}`, line);
      return;
    }
    session.loops++;
    const steps = draft.collect(() => this.readLines(body, session, callers));
    session.loops--;
    draft.steps.push({ type: 'repeat', times: Number(opening.target), steps });
  }

  /** The other test's commands are written out in place, as they share its variables. */
  private run({ target }: Line, session: Session, callers: SideTest[]): void {
    const wanted = session.constant(target);
    const test = this.project.tests.find(({ name, id }) => name === wanted || id === wanted);
    if (!test) throw new Unsupported(`The project has no test named "${wanted}"`);
    if (callers.includes(test)) throw new Unsupported('The test would run itself');
    if (callers.length > maxDepth) throw new Unsupported(`Tests run others ${maxDepth} deep`);
    this.readLines(this.linesOf(test, ` of "${test.name}"`), session, [...callers, test]);
  }
}

/** A Selenium IDE project, in any version of its format. */
export function importProject(file: unknown): Imported[] {
  const project = validate(projectSchema, file);
  const reader = new ProjectReader(project);
  return project.tests.map((test) => reader.read(test)).map((draft) => draft.finish());
}
