import { Command } from 'commander';

// Each command imports its work when it is chosen, so that `matinee run` never loads the services.
const program = new Command('matinee').description('Record, replay and review UI tests.');

await program.parseAsync();
