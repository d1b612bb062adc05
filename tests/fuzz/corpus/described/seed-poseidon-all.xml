<?xmlversion="1.0"?>
<platform width="3" height="2"><topology topoType="bitorus" linkDepth="1"/></platform>
<communication comType="all2all" phits="2" bandwidth="2"/>
