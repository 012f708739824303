from .in_memory import as_dataset, to_dataframe
from .reading import read
from .writing import write

__all__ = ["as_dataset", "read", "to_dataframe", "write"]
