<?php
// The settings of every copy. The environment says which copy this is.
$folder = getenv( 'WIKI_FOLDER' );
$wgSitename = 'Coast Wiki';
$wgServer = getenv( 'WIKI_URL' );
$wgScriptPath = '';
$wgUsePathInfo = false;
$wgSecretKey = str_repeat( 'loopback', 8 );

$wgDBtype = 'sqlite';
$wgDBname = 'data';
$wgDBservers = [ [
	'type' => 'sqlite', 'dbname' => 'data', 'dbFilePath' => "$folder/data.sqlite3",
	'trxMode' => 'IMMEDIATE', 'load' => 1, 'flags' => DBO_DEFAULT,
] ];
$wgSQLiteDataDir = $folder;
$wgObjectCaches[CACHE_DB] = [
	'class' => SqlBagOStuff::class,
	'server' => [
		'type' => 'sqlite', 'dbname' => 'wikicache', 'tablePrefix' => '', 'dbDirectory' => $folder,
		'variables' => [ 'synchronous' => 'OFF' ], 'trxMode' => 'IMMEDIATE', 'flags' => 0,
	],
];
$wgCacheDirectory = "$folder/cache";
$wgUploadDirectory = "$folder/images";
$wgLocalisationCacheConf['store'] = 'array';

$wgPingback = false;
$wgUseInstantCommons = false;
$wgEnableEmail = false;

$wgGroupPermissions['*']['edit'] = false;
$wgCategoryPagingLimit = 20;
// A page gets on the watchlist only when somebody asks for that.
$wgDefaultUserOptions['watchcreations'] = 0;
$wgDefaultUserOptions['watchdefault'] = 0;

$wgDefaultSkin = 'vector';
wfLoadSkin( 'Vector' );
wfLoadExtensions( [ 'Cite', 'ParserFunctions', 'VisualEditor', 'WikiEditor' ] );
