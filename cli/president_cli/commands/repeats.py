"""Refuses two values where only one can count. Click alone would keep the last, and say nothing."""

import click


class StrictCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [each for each in self.params if isinstance(each, click.Option) and not each.is_flag]
        # A first pass collects each option's values as they were typed.
        collector = click.Command(None, params=[click.Option(each.opts, multiple=True) for each in options])
        typed = collector.make_context(None, list(args), resilient_parsing=True, ignore_unknown_options=True).params
        for option, collected in zip(options, collector.params, strict=True):
            if not option.multiple and len(set(typed[str(collected.name)] or ())) > 1:
                raise click.UsageError(f"{option.opts[0]} takes one value, but was given different ones")
        return super().parse_args(ctx, args)
