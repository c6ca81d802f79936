// What every page of a site has beside its theme.

import { all } from "../../render/js/dom.js";
import { enableList } from "./op_list.js";
import { enableSearch } from "./search.js";

for (const list of all(document, ".av-op-list")) enableList(list);
enableSearch();
