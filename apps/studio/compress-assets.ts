import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';
import type { Plugin } from 'vite';

// The highest quality would add seconds to each build.
const brotliOptions = { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } };

/** Writes a `.br` and a `.gz` beside each script and style sheet, so that the server compresses nothing. */
export const compressAssets: Plugin = {
  name: 'compress-assets',
  async writeBundle({ dir }, bundle) {
    const names = Object.keys(bundle).filter((name) => /\.(js|css)$/.test(name));
    await Promise.all(
      names.map(async (name) => {
        const path = `${dir}/${name}`;
        const bytes = await this.fs.readFile(path);
        await this.fs.writeFile(
          `${path}.br`,
          await promisify(brotliCompress)(bytes, brotliOptions),
        );
        await this.fs.writeFile(`${path}.gz`, await promisify(gzip)(bytes));
      }),
    );
  },
};
