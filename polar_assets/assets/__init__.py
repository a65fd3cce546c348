"""The Python assets and their checks, each listed after everything that it reads.

They import the science when they run, since planning a run needs only their declarations.
"""

from polar_assets.assets import analysis, checks, language, stance, structure
from polar_assets.step import Asset, Check

ASSETS = tuple(
    step
    for module in (stance, structure, language, analysis)
    for step in vars(module).values()
    if isinstance(step, Asset)
)
CHECKS = tuple(step for step in vars(checks).values() if isinstance(step, Check))
ASSET_OF = {table: asset for asset in ASSETS for table in asset.tables}
