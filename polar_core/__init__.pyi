from .errors import PolarError as PolarError
from .graph.alignment import CampAlignment as CampAlignment
from .graph.alignment import camp_alignment as camp_alignment
from .graph.eigen_sign import EigenSign as EigenSign
from .graph.eigen_sign import eigen_sign as eigen_sign
from .graph.frustration import Frustration as Frustration
from .graph.frustration import frustration as frustration
from .graph.generators import signed_barabasi_albert as signed_barabasi_albert
from .graph.generators import signed_sbm as signed_sbm
from .graph.multi_camp import Camps as Camps
from .graph.multi_camp import find_camps as find_camps
from .graph.replies import reply_graph as reply_graph
from .graph.signed_graph import SignedGraph as SignedGraph
from .text.perplexity import score_perplexity as score_perplexity
from .text.stance import score_stance as score_stance
from .text.toxicity import score_toxicity as score_toxicity

__version__: str
