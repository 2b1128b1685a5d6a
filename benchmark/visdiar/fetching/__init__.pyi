from ..transfer.downloads import download as download
from .missing import MissingAnnotations as MissingAnnotations
from .requirements import Offer as Offer
from .requirements import fetch as fetch
