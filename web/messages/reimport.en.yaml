import.existing.add: Add beside it
import.existing.replace: Replace it
import.namesake: Another version may be here already
