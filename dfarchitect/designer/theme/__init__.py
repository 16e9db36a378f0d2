"""The light and dark themes. A new colour is a line in colours.py, and a new role a line in style_sheet.py."""

from dfarchitect.designer.theme.colours import *  # noqa: F403
from dfarchitect.designer.theme.icons import category_icon as category_icon
from dfarchitect.designer.theme.icons import dot as dot
from dfarchitect.designer.theme.icons import icon as icon
from dfarchitect.designer.theme.icons import node_icon as node_icon
from dfarchitect.designer.theme.style_sheet import set_role as set_role
from dfarchitect.designer.theme.switching import apply as apply
from dfarchitect.designer.theme.switching import choose as choose
from dfarchitect.designer.theme.switching import switch as switch
