import subprocess
import sys

PROGRAM = """
import asyncio, sys, weakref
from president_service.process.cpu_settings import collect_garbage

class Cycle:
    def __init__(self):
        self.itself = self

async def until_freed(reference):
    while reference():
        await asyncio.sleep(0.01)

async def main():
    collecting = asyncio.create_task(collect_garbage())
    await asyncio.sleep(0)
    old = Cycle()
    await until_freed(weakref.ref(Cycle()))
    reference, old = weakref.ref(old), None
    growth = [object() for _ in range(1_500_000)]
    await until_freed(reference)
    print("freed")

asyncio.run(main())
"""


def test_young_cycles_are_freed_soon_and_old_ones_when_the_heap_has_grown():
    assert subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, timeout=60).stdout == b"freed\n"
