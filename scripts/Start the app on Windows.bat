@echo off
rem Double-click this file to start the rerolltables app. The first start sets it up, which takes a minute or two.
setlocal
title rerolltables
echo Starting the rerolltables app. Please wait.

rem Use the first Python that is 64-bit and 3.11 or later. Windows has a python.exe that is only a link to its Store.
set "CHECK=import sys; sys.exit(sys.version_info < (3, 11) or sys.maxsize < 2**32)"
set "PYTHON=py -3"
where py >nul 2>nul
if not "%errorlevel%"=="0" goto without_py
rem The output of py is not hidden, because its first run may download Python, or ask a question.
%PYTHON% -c "%CHECK%"
if "%errorlevel%"=="0" goto start

:without_py
set "PYTHON=python"
%PYTHON% -c "%CHECK%" >nul 2>nul
if "%errorlevel%"=="0" goto start

echo.
echo rerolltables needs Python 3.11 or later, 64-bit, and this computer does not have it.
echo Get it from https://www.python.org/downloads/ and install it.
echo Then double-click this file again.
goto failed

:start
if not exist "%~dp0run.py" goto not_extracted
%PYTHON% "%~dp0run.py" app %*
if "%errorlevel%"=="0" exit /b 0
echo.
echo The app has stopped. The lines above say why.
goto failed

:not_extracted
echo.
echo The rest of rerolltables is missing. If this file is inside a zip file, right-click the zip file,
echo choose Extract All, and double-click this file in the new folder.

:failed
echo.
pause
exit /b 1
